-- The commands that show evaluated records.

local server = require('tablegen-analyzer.server')

local M = {}

--- Opens a read-only window, or reuses the one of the last answer.
---@param page { title: string, text: string }
---@param filetype string
local function show(page, filetype)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(page.text, '\n', { trimempty = true }))
  vim.api.nvim_buf_set_name(buffer, ('tablegen-analyzer://%d/%s'):format(buffer, page.title))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modifiable = false
  vim.b[buffer].tablegen_analyzer_page = true
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buffer, desc = 'Close' })

  local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.b[vim.api.nvim_win_get_buf(window)].tablegen_analyzer_page
  end)
  if window then
    vim.api.nvim_win_set_buf(window, buffer)
    vim.api.nvim_set_current_win(window)
  else
    vim.api.nvim_open_win(buffer, true, { vertical = false })
  end
  vim.bo[buffer].filetype = filetype
end

---@param client vim.lsp.Client
---@return lsp.TextDocumentPositionParams
local function cursor(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

---@param client vim.lsp.Client
---@param params lsp.TextDocumentPositionParams
function M.expand_at(client, params)
  server.request(client, 'tablegen/expand', params, function(page)
    if page then
      show(page, 'tablegen')
    else
      server.notify('no records are made here; put the cursor in a def, defm or foreach')
    end
  end)
end

function M.expand()
  local client = server.client()
  if client then
    M.expand_at(client, cursor(client))
  end
end

---@param name? string `NAME` or `NAME.FIELD`. Without it, what is under the cursor.
function M.explain(name)
  local client = server.client()
  if not client then
    return
  end
  local params = name and { textDocument = { uri = vim.uri_from_bufnr(0) }, name = name } or cursor(client)
  server.request(client, 'tablegen/explain', params, function(page)
    if page then
      show(page, 'text')
    elseif name then
      server.notify(("this file's root has no record or field `%s`"):format(name))
    else
      server.notify('the cursor is on no record or field; try :TableGen explain NAME')
    end
  end)
end

function M.diff()
  local client = server.client()
  if not client then
    return
  end
  server.request(client, 'tablegen/diff', { textDocument = { uri = vim.uri_from_bufnr(0) } }, function(page)
    -- The answer can take seconds, and must not take the keys of someone who types on.
    if vim.api.nvim_get_mode().mode == 'n' then
      return show(page, 'text')
    end
    vim.api.nvim_create_autocmd('ModeChanged', {
      pattern = '*:n',
      once = true,
      callback = vim.schedule_wrap(function()
        show(page, 'text')
      end),
    })
  end)
end

return M
