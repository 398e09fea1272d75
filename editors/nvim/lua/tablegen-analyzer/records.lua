-- The commands that show evaluated records.

local page = require('tablegen-analyzer.page')
local server = require('tablegen-analyzer.server')

local M = {}

local ANCHORS = vim.api.nvim_create_namespace('tablegen-analyzer.anchors')

--- A request about a buffer. A `position` in `params` moves with the text around it.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param filetype string
---@return tablegen.Query
local function make_query(client, method, params, filetype)
  local source, encoding = vim.uri_to_bufnr(params.textDocument.uri), client.offset_encoding
  local function line(row)
    return vim.api.nvim_buf_get_lines(source, row, row + 1, false)[1] or ''
  end
  local query, at, anchor = { filetype = filetype, encoding = encoding }, params.position, nil
  if at then
    local column = vim.str_byteindex(line(at.line), encoding, at.character, false)
    anchor = vim.api.nvim_buf_set_extmark(source, ANCHORS, at.line, column, {})
    function query.on_close()
      return vim.api.nvim_buf_is_valid(source) and vim.api.nvim_buf_del_extmark(source, ANCHORS, anchor)
    end
  end

  function query.ask(on_answer)
    -- The server may have been restarted, or the buffer closed.
    local current = vim.lsp.get_clients({ name = server.name, bufnr = source })[1]
    if not current then
      return
    end
    local row, column = unpack(anchor and vim.api.nvim_buf_get_extmark_by_id(source, ANCHORS, anchor, {}) or {})
    if row then
      params.position = { line = row, character = vim.str_utfindex(line(row), encoding, column, false) }
    end
    current:request(method, params, on_answer, source)
  end
  return query
end

--- The answer can take seconds, and must not take the keys of someone who types on.
---@param action fun()
local function in_normal_mode(action)
  if vim.api.nvim_get_mode().mode == 'n' then
    return action()
  end
  vim.api.nvim_create_autocmd('ModeChanged', { pattern = '*:n', once = true, callback = vim.schedule_wrap(action) })
end

---@param query tablegen.Query
---@param advice? string for when there is no answer
local function show(query, advice)
  query.ask(function(failure, answer)
    if answer then
      return in_normal_mode(function()
        page.show(answer, query)
      end)
    end
    server.notify(failure and failure.message or assert(advice), failure and vim.log.levels.ERROR)
    if query.on_close then
      query.on_close()
    end
  end)
end

---@param client vim.lsp.Client
---@return lsp.TextDocumentPositionParams
local function cursor(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

---@param client vim.lsp.Client
---@param params lsp.TextDocumentPositionParams
function M.expand_at(client, params)
  local advice = 'no records are made here; put the cursor in a def, defm or foreach'
  show(make_query(client, 'tablegen/expand', params, 'tablegen'), advice)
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
  if client then
    local params = name and { textDocument = { uri = vim.uri_from_bufnr(0) }, name = name } or cursor(client)
    params.interactive = true
    local advice = 'the cursor is on no record or field; try :TableGen explain NAME'
    show(make_query(client, 'tablegen/explain', params, 'text'), advice)
  end
end

function M.diff()
  local client = server.client()
  if client then
    local query = make_query(client, 'tablegen/diff', { textDocument = { uri = vim.uri_from_bufnr(0) } }, 'text')
    query.is_slow = true
    show(query)
  end
end

return M
