-- `gq`, and indentation as you type.

local M = {}

--- The server leaves comments as they are, so Neovim goes on rewrapping those.
---@return integer
function M.formatexpr()
  local lines = vim.api.nvim_buf_get_lines(0, vim.v.lnum - 1, vim.v.lnum - 1 + vim.v.count, false)
  local is_prose = vim.iter(lines):all(function(line)
    return line:match('^%s*//') or line:match('^%s*$')
  end)
  return is_prose and 1 or vim.lsp.formatexpr()
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  if vim.bo[buffer].formatexpr == 'v:lua.vim.lsp.formatexpr()' then
    vim.bo[buffer].formatexpr = "v:lua.require'tablegen-analyzer.format'.formatexpr()"
  end
  -- New in Neovim 0.12.
  if vim.lsp.on_type_formatting and vim.g.tablegen_analyzer_indent ~= false then
    vim.lsp.on_type_formatting.enable(true, { client_id = client.id })
  end
end

return M
