-- `gq`, and indentation as you type.

local server = require('tablegen-analyzer.server')

local M = {}

local TIMEOUT_MS = 500
--- What 'indentexpr' returns to leave a line as it is.
local KEEP = -1

--- The server leaves comments as they are, so Neovim goes on rewrapping those.
---@return integer
function M.formatexpr()
  local lines = vim.api.nvim_buf_get_lines(0, vim.v.lnum - 1, vim.v.lnum - 1 + vim.v.count, false)
  local is_prose = vim.iter(lines):all(function(line)
    return line:match('^%s*//') or line:match('^%s*$')
  end)
  return is_prose and 1 or vim.lsp.formatexpr()
end

--- Neovim's own on-type formatting would leave the cursor before the new indentation.
---@return integer
function M.indentexpr()
  -- With 0 for the buffer, Neovim would not send its pending changes first.
  local buffer = vim.api.nvim_get_current_buf()
  local client = vim.lsp.get_clients({ bufnr = buffer, name = server.name })[1]
  if not client then
    return KEEP
  end
  -- After the line's first character, unless the cursor is still before that.
  local column = #vim.fn.getline(vim.v.lnum):match('^%s*') + 1
  if vim.fn.mode() == 'i' then
    column = math.min(column, vim.fn.col('.') - 1)
  end
  local params = vim.lsp.util.make_formatting_params() --[[@as lsp.DocumentOnTypeFormattingParams]]
  params.ch, params.position = '\n', { line = vim.v.lnum - 1, character = column }
  local answer = client:request_sync('textDocument/onTypeFormatting', params, TIMEOUT_MS, buffer)
  local edit = answer and answer.result and answer.result[1]
  return edit and edit.range.start.character + #edit.newText or KEEP
end

--- Leaves what the user has set.
---@param buffer integer
function M.attach(buffer)
  local options = vim.bo[buffer]
  if options.formatexpr == 'v:lua.vim.lsp.formatexpr()' then
    options.formatexpr = "v:lua.require'tablegen-analyzer.format'.formatexpr()"
  end
  if options.indentexpr == '' and vim.g.tablegen_analyzer_indent ~= false then
    options.indentexpr = "v:lua.require'tablegen-analyzer.format'.indentexpr()"
    options.indentkeys = '0},0],0),0<>>,!^F,o,O'
    options.expandtab = true
  end
end

return M
