-- Finds and restarts the server, and sends it requests.

local M = {}

M.name = 'tablegen_analyzer'
M.install_advice = 'Run `cargo install --locked --path server` in the checkout of tablegen-analyzer, '
  .. "or give its path: vim.lsp.config('tablegen_analyzer', { cmd = { '/path/to/tablegen-analyzer' } })"

--- What each client's server has logged. Neovim's own log drops it by default.
---@type table<integer, string[]>
M.logs = vim.defaulttable(function()
  return {}
end)

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify('tablegen-analyzer: ' .. message, level)
end

--- The program to run, unless a function starts the server.
---@return string?
function M.program()
  local command = vim.lsp.config[M.name].cmd
  return type(command) == 'table' and command[1] or nil
end

--- Neovim only logs a missing binary, so the user would not see why nothing happens.
function M.warn_if_missing()
  local program = vim.lsp.is_enabled and vim.lsp.is_enabled(M.name) and M.program()
  if program and vim.fn.executable(program) == 0 then
    vim.schedule(function()
      vim.notify_once(('`%s` is not found. %s'):format(program, M.install_advice), vim.log.levels.WARN)
    end)
  end
end

--- The server of a project, which is started if it does not run. No buffer is attached.
---@param root string
---@return vim.lsp.Client?
function M.start_in(root)
  local config = vim.tbl_extend('force', vim.deepcopy(vim.lsp.config[M.name]), { root_dir = root })
  local id = vim.lsp.start(config, { attach = false, silent = true, reuse_client = config.reuse_client })
  return id and vim.lsp.get_client_by_id(id)
end

--- The current buffer's client. Tells the user if there is none.
---@return vim.lsp.Client?
function M.client()
  local client = vim.lsp.get_clients({ name = M.name, bufnr = 0 })[1]
  if not client then
    M.notify('no server is attached to this buffer; see :checkhealth tablegen-analyzer', vim.log.levels.WARN)
  end
  return client
end

---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any)
function M.request(client, method, params, on_result)
  client:request(method, params, function(failure, result)
    if failure then
      M.notify(failure.message, vim.log.levels.ERROR)
    else
      on_result(result)
    end
  end)
end

function M.restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name })) do
    -- Force it, since the server may be hanging.
    client:stop(true)
  end
  vim.lsp.enable(M.name)
  M.warn_if_missing()
end

return M
