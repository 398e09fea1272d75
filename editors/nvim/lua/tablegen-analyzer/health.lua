-- :checkhealth tablegen-analyzer

local roots = require('tablegen-analyzer.roots')
local server = require('tablegen-analyzer.server')

local M = {}

local TIMEOUT_MS = 20000

---@param program string
local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('`%s` is not found'):format(program), server.install_advice)
  end
  local started, run = pcall(function()
    return vim.system({ program, '--version' }, { text = true }):wait(TIMEOUT_MS)
  end)
  if started and run.code == 0 and vim.startswith(run.stdout, 'tablegen-analyzer ') then
    vim.health.ok(('%s at %s'):format(vim.trim(run.stdout), vim.fn.exepath(program)))
  else
    local cause = started and vim.trim(run.stderr .. run.stdout) or run
    vim.health.error(('`%s` does not run as tablegen-analyzer: %s'):format(program, cause), server.install_advice)
  end
end

---@param buffer integer
local function check_file(buffer)
  local uri = vim.uri_from_bufnr(buffer)
  local name = roots.short_path(uri)
  local client = vim.lsp.get_clients({ name = server.name, bufnr = buffer })[1]
  local answer = client and client:request_sync('tablegen/root', { textDocument = { uri = uri } }, TIMEOUT_MS, buffer)
  if not (answer and answer.result) then
    local advice = { 'Run :TableGen restart', 'Read the log: ' .. vim.lsp.log.get_filename() }
    vim.health.error(name .. ' has no server that answers', advice)
  elseif type(answer.result.root) == 'string' then
    vim.health.ok(('%s is checked through %s'):format(name, roots.short_path(answer.result.root)))
  else
    local advice = 'Name its root under `roots` in tablegen-analyzer.toml'
    vim.health.warn(name .. ' has no root, so only its syntax is checked', advice)
  end
end

function M.check()
  vim.health.start('Set-up')
  if vim.fn.has('nvim-0.11.2') == 0 then
    return vim.health.error('Neovim 0.11.2 or later is needed')
  end
  local program = server.program()
  if program then
    check_program(program)
  end
  if not vim.lsp.is_enabled(server.name) then
    return vim.health.error('the server is not enabled', "Add vim.lsp.enable('tablegen_analyzer') to init.lua")
  end
  vim.health.ok('the server is enabled')

  vim.health.start('Open files')
  local buffers = vim.tbl_filter(function(buffer)
    return vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == 'tablegen' and vim.bo[buffer].buftype == ''
  end, vim.api.nvim_list_bufs())
  vim.iter(buffers):each(check_file)
  if #buffers == 0 then
    vim.health.info('Open a .td file to see its root here')
  end

  for _, client in ipairs(vim.lsp.get_clients({ name = server.name })) do
    vim.health.start('Log of server ' .. client.id)
    for _, message in ipairs(server.logs[client.id]) do
      vim.health.info(message)
    end
  end
end

return M
