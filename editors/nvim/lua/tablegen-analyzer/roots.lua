-- The root through which a file is checked.

local server = require('tablegen-analyzer.server')

local M = {}

---@class tablegen.Roots
---@field root? string
---@field candidates string[]

local AUTOMATIC = 'Automatic'

--- Maps a file's URI to its selected root, so that the choice survives a restart.
---@type table<string, string>
local selected = {}

---@param uri string
---@return string
function M.short_path(uri)
  return vim.fn.fnamemodify(vim.uri_to_fname(uri), ':~:.')
end

---@param client vim.lsp.Client
---@param file string
---@param root? string
local function select(client, file, root)
  server.request(client, 'tablegen/selectRoot', { textDocument = { uri = file }, root = root or vim.NIL }, function()
    selected[file] = root
  end)
end

function M.pick()
  local client, file = server.client(), vim.uri_from_bufnr(0)
  if not client then
    return
  end
  ---@param roots tablegen.Roots
  server.request(client, 'tablegen/root', { textDocument = { uri = file } }, function(roots)
    if #roots.candidates == 0 and not selected[file] then
      local advice = 'no root includes this file; name one under `roots` in tablegen-analyzer.toml'
      return server.notify(advice, vim.log.levels.WARN)
    end
    vim.ui.select(vim.list_extend(roots.candidates, { AUTOMATIC }), {
      prompt = 'Check this file through which root?',
      format_item = function(item)
        return item == AUTOMATIC and item or M.short_path(item) .. (item == roots.root and ' (in use)' or '')
      end,
    }, function(choice)
      if choice then
        select(client, file, choice ~= AUTOMATIC and choice or nil)
      end
    end)
  end)
end

---@param client vim.lsp.Client
---@param buffer integer
function M.restore(client, buffer)
  local file = vim.uri_from_bufnr(buffer)
  if selected[file] then
    select(client, file, selected[file])
  end
end

return M
