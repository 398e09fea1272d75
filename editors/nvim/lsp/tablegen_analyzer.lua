---@type vim.lsp.Config
return {
  cmd = { 'tablegen-analyzer' },
  filetypes = { 'tablegen' },
  root_markers = { '.git', 'tablegen-analyzer.toml' },
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require('tablegen-analyzer.cpp').on_server_exit(client_id)
  end),
  capabilities = { experimental = { triggerParameterHints = true } },
  handlers = {
    ['window/logMessage'] = function(failure, params, context)
      table.insert(require('tablegen-analyzer.server').logs[context.client_id], params.message)
      return vim.lsp.handlers['window/logMessage'](failure, params, context)
    end,
  },
  commands = {
    ['editor.action.triggerParameterHints'] = vim.schedule_wrap(function()
      vim.lsp.buf.signature_help({ focus = false, silent = true })
    end),
    ['tablegen-analyzer.showRecords'] = function(command, context)
      local uri, position = unpack(command.arguments)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require('tablegen-analyzer.records').expand_at(client, { textDocument = { uri = uri }, position = position })
    end,
  },
}
