-- A read-only window with an answer of the server. It follows edits, and its places are links.

local M = {}

---@class tablegen.Page
---@field title string
---@field text string
---@field links? { range: lsp.Range, target: lsp.Location }[]

--- What a page answers. It is asked again when the answer may have changed.
---@class tablegen.Query
---@field filetype string
---@field encoding string of the positions in an answer
---@field ask fun(on_answer: fun(failure: lsp.ResponseError?, page: tablegen.Page?))
---@field is_slow? boolean It waits for a write.
---@field on_close? fun()

local DEBOUNCE_MS = 300
local LINKS = vim.api.nvim_create_namespace('tablegen-analyzer.links')

---@param buffer integer
---@param page tablegen.Page
---@param encoding string
local function fill(buffer, page, encoding)
  local lines = vim.split(page.text, '\n', { trimempty = true })
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, LINKS, 0, -1)
  for _, link in ipairs(page.links or {}) do
    local row = link.range.start.line
    local function column(position)
      return vim.str_byteindex(lines[row + 1], encoding, position.character, false)
    end
    local mark = { end_col = column(link.range['end']), hl_group = 'Underlined' }
    vim.api.nvim_buf_set_extmark(buffer, LINKS, row, column(link.range.start), mark)
  end
end

--- A row's place is on its line or on the next. It opens in the window that the user came from.
---@param page tablegen.Page
---@param encoding string
local function follow_link(page, encoding)
  local row = vim.fn.line('.') - 1
  local link = vim.iter(page.links or {}):find(function(it)
    return it.range.start.line == row or it.range.start.line == row + 1
  end)
  if link then
    vim.cmd.wincmd('p')
    vim.lsp.util.show_document(link.target, encoding, { focus = true })
  end
end

--- Calls `refresh` after a pause in the edits, for as long as `buffer` exists.
---@param buffer integer
---@param query tablegen.Query
---@param refresh fun()
local function watch(buffer, query, refresh)
  local timer = assert(vim.uv.new_timer())
  local events = query.is_slow and { 'BufWritePost' } or { 'BufWritePost', 'TextChanged', 'TextChangedI' }
  local watcher = vim.api.nvim_create_autocmd(events, {
    callback = function(event)
      if vim.bo[event.buf].filetype == 'tablegen' and vim.bo[event.buf].buftype == '' then
        timer:start(DEBOUNCE_MS, 0, vim.schedule_wrap(refresh))
      end
    end,
  })
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = function()
      vim.api.nvim_del_autocmd(watcher)
      timer:close()
      if query.on_close then
        query.on_close()
      end
    end,
  })
end

--- Opens a window, or reuses the one of the last answer.
---@param page tablegen.Page
---@param query tablegen.Query
function M.show(page, query)
  local buffer = vim.api.nvim_create_buf(false, true)
  fill(buffer, page, query.encoding)
  vim.api.nvim_buf_set_name(buffer, ('tablegen-analyzer://%d/%s'):format(buffer, page.title))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.b[buffer].tablegen_analyzer_page = true
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buffer, desc = 'Close' })
  vim.keymap.set('n', '<CR>', function()
    follow_link(page, query.encoding)
  end, { buffer = buffer, desc = 'Go to the place of this row' })

  watch(buffer, query, function()
    query.ask(function(failure, answer)
      -- Any other failure comes from an edit, which refreshes the page again.
      local is_gone = failure and failure.code == vim.lsp.protocol.ErrorCodes.InvalidParams
      if vim.api.nvim_buf_is_valid(buffer) and (is_gone or not failure) then
        local notice = failure and failure.message or 'Nothing is made here now.'
        page = answer or { title = page.title, text = '// ' .. notice }
        fill(buffer, page, query.encoding)
      end
    end)
  end)

  local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
    return vim.b[vim.api.nvim_win_get_buf(window)].tablegen_analyzer_page
  end)
  if window then
    vim.api.nvim_win_set_buf(window, buffer)
    vim.api.nvim_set_current_win(window)
  else
    vim.api.nvim_open_win(buffer, true, { vertical = false })
  end
  vim.bo[buffer].filetype = query.filetype
end

return M
