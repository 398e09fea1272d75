-- The subcommands of :TableGen.

local server = require('tablegen-analyzer.server')

local M = {}

---@type table<string, fun(argument?: string)>
local subcommands = {
  diff = require('tablegen-analyzer.records').diff,
  expand = require('tablegen-analyzer.records').expand,
  explain = require('tablegen-analyzer.records').explain,
  restart = function()
    server.restart()
    require('tablegen-analyzer.cpp').attach_all()
  end,
  root = require('tablegen-analyzer.roots').pick,
}

local names = vim.tbl_keys(subcommands)
table.sort(names)

---@param words string[]
function M.run(words)
  local subcommand = subcommands[words[1]]
  if subcommand then
    subcommand(words[2] and table.concat(words, ' ', 2))
  else
    server.notify(('no command `%s`; expected %s'):format(words[1], table.concat(names, ', ')), vim.log.levels.ERROR)
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local is_first_word = line:match('^%s*%S+%s+%S*$') ~= nil
  return vim.tbl_filter(function(name)
    return is_first_word and vim.startswith(name, lead)
  end, names)
end

return M
