-- Definition and hover in the C++ of a project that has .td files.
--
-- Neovim gives a buffer all that a client can do. So C++ buffers get a client of their own, which
-- offers these two alone and passes them on to the project's server.

local server = require('tablegen-analyzer.server')

local M = {}

M.name = server.name .. '_cpp'

local FILETYPES = { c = true, cpp = true }
--- The search for a .td file yields to the editor after each step, and gives up after the last.
local ENTRIES_PER_STEP, MAX_STEPS, MAX_DEPTH = 500, 200, 8
local POLL_MS = 10

--- Whether a project has .td files, or the buffers that wait to know.
---@type table<string, boolean|integer[]>
local projects = {}

---@param root string
---@param on_result fun(found: boolean)
local function search(root, on_result)
  local entries = vim.fs.dir(root, {
    depth = MAX_DEPTH,
    skip = function(folder)
      return not vim.startswith(vim.fs.basename(folder), '.')
    end,
  })
  local function step(steps_left)
    for _ = 1, ENTRIES_PER_STEP do
      local name = entries()
      if not name or steps_left == 0 or vim.endswith(name, '.td') then
        return on_result(name ~= nil and steps_left > 0)
      end
    end
    vim.defer_fn(function()
      step(steps_left - 1)
    end, 1)
  end
  step(MAX_STEPS)
end

---@param target vim.lsp.Client
---@param on_answer fun(failure: any, result: any)
local function initialize(target, on_answer)
  if target.initialized then
    local capabilities = {
      positionEncoding = target.offset_encoding,
      textDocumentSync = target.server_capabilities.textDocumentSync,
      definitionProvider = true,
      hoverProvider = true,
    }
    on_answer(nil, { capabilities = capabilities })
  elseif not target:is_stopped() then
    vim.defer_fn(function()
      initialize(target, on_answer)
    end, POLL_MS)
  end
end

---@param target vim.lsp.Client
---@param dispatchers vim.lsp.rpc.Dispatchers
---@return vim.lsp.rpc.PublicClient
local function connect(target, dispatchers)
  local open, is_closed = {}, false
  local function terminate()
    if not is_closed then
      is_closed = true
      for uri in pairs(open) do
        target.rpc.notify('textDocument/didClose', { textDocument = { uri = uri } })
      end
      dispatchers.on_exit(0, 0)
    end
  end
  return {
    request = function(method, params, on_answer, on_reply)
      if method == 'initialize' then
        vim.schedule_wrap(initialize)(target, on_answer)
      elseif method == 'shutdown' then
        vim.schedule(on_answer)
      else
        return target.rpc.request(method, params, on_answer, on_reply)
      end
      return true, 0
    end,
    notify = function(method, params)
      if method == 'exit' then
        terminate()
      elseif method == '$/cancelRequest' or vim.startswith(method, 'textDocument/') then
        if params.textDocument then
          open[params.textDocument.uri] = method ~= 'textDocument/didClose' or nil
        end
        return target.rpc.notify(method, params)
      end
      return true
    end,
    is_closing = function()
      return is_closed
    end,
    terminate = terminate,
  }
end

---@param buffer integer
---@param root string
local function start(buffer, root)
  if not vim.api.nvim_buf_is_loaded(buffer) or not vim.lsp.is_enabled(server.name) then
    return
  end
  local target = server.start_in(root)
  if not target then
    return
  end
  local function cmd(dispatchers)
    return connect(target, dispatchers)
  end
  vim.lsp.start({ name = M.name, cmd = cmd, root_dir = root, target_id = target.id }, {
    bufnr = buffer,
    reuse_client = function(client)
      return client.config.target_id == target.id and not client:is_stopped()
    end,
  })
end

---@param buffer integer
---@return string? root of its project, if it is C++ that the user wants us in
local function root_of(buffer)
  if FILETYPES[vim.bo[buffer].filetype] and vim.bo[buffer].buftype == '' and vim.lsp.is_enabled(server.name) then
    local config = vim.lsp.config[server.name]
    local is_on = vim.tbl_get(config, 'settings', 'tablegen-analyzer', 'attachToCpp') ~= false
    return is_on and vim.fs.root(buffer, config.root_markers) or nil
  end
end

---@param buffer integer
function M.attach(buffer)
  local root = root_of(buffer)
  if not root then
    return
  end
  local known = projects[root]
  if known == true then
    start(buffer, root)
  elseif known then
    table.insert(known, buffer)
  elseif known == nil then
    local waiting = { buffer }
    projects[root] = waiting
    search(root, function(found)
      projects[root] = found or projects[root] == true
      for _, it in ipairs(found and waiting or {}) do
        start(it, root)
      end
    end)
  end
end

--- Attaches the open buffers. `root` is known to have a .td file.
---@param root? string
function M.attach_all(root)
  if root then
    projects[root] = true
  end
  vim.iter(vim.api.nvim_list_bufs()):filter(vim.api.nvim_buf_is_loaded):each(M.attach)
end

---@param target_id integer
function M.on_server_exit(target_id)
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name, _uninitialized = true })) do
    if client.config.target_id == target_id then
      client:stop(true)
    end
  end
end

return M
