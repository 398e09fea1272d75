---@type vim.lsp.Config
return {
  cmd = { 'tablegen-analyzer' },
  filetypes = { 'tablegen' },
  root_markers = { '.git' },
}
