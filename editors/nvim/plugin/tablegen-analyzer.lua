if vim.g.loaded_tablegen_analyzer then
  return
end
vim.g.loaded_tablegen_analyzer = true

vim.api.nvim_create_user_command('TableGen', function(call)
  require('tablegen-analyzer.commands').run(call.fargs)
end, {
  nargs = '+',
  desc = 'Ask tablegen-analyzer: root, expand, explain, diff or restart',
  complete = function(lead, line)
    return require('tablegen-analyzer.commands').complete(lead, line)
  end,
})

local group = vim.api.nvim_create_augroup('tablegen-analyzer', {})

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = 'tablegen',
  desc = 'Say so if the server is missing',
  callback = function()
    require('tablegen-analyzer.server').warn_if_missing()
  end,
})

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = { 'c', 'cpp' },
  desc = 'Offer definition and hover on generated names',
  callback = function(event)
    require('tablegen-analyzer.cpp').attach(event.buf)
  end,
})

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufWritePost' }, {
  group = group,
  pattern = 'tablegen-analyzer.toml',
  desc = 'Report wrong settings',
  callback = function(event)
    require('tablegen-analyzer.project_file').check(event.buf)
  end,
})

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  desc = 'Set up formatting, and tell a new server which root was chosen and which C++ is open',
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'tablegen_analyzer' then
      require('tablegen-analyzer.roots').restore(client, event.buf)
      require('tablegen-analyzer.format').attach(event.buf)
      require('tablegen-analyzer.cpp').attach_all(client.root_dir)
    end
  end,
})
