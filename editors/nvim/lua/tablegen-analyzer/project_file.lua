-- Has tablegen-analyzer.toml checked, even while no .td file is open.

local server = require('tablegen-analyzer.server')

local M = {}

local POLL_MS = 10

---@param client vim.lsp.Client
---@param uri string
local function notify_changed(client, uri)
  if client.initialized then
    local change = { uri = uri, type = vim.lsp.protocol.FileChangeType.Changed }
    client:notify('workspace/didChangeWatchedFiles', { changes = { change } })
  elseif not client:is_stopped() then
    vim.defer_fn(function()
      notify_changed(client, uri)
    end, POLL_MS)
  end
end

--- The server reads the file from the disk, so its buffer stays with the TOML server.
---@param buffer integer
function M.check(buffer)
  local is_enabled = vim.lsp.is_enabled and vim.lsp.is_enabled(server.name)
  local root = is_enabled and vim.fs.root(buffer, vim.lsp.config[server.name].root_markers)
  local client = root and server.start_in(root)
  if client then
    notify_changed(client, vim.uri_from_bufnr(buffer))
  end
end

return M
