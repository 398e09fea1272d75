-- What the tests do in Neovim, as a user would.

local M = {}

M.repository = vim.fs.abspath(vim.fs.joinpath(vim.fs.dirname(arg[0]), '../..'))

---@type string[]
M.messages = {}
vim.notify = function(message)
  table.insert(M.messages, message)
end

function M.wait_for(what, holds)
  if not vim.wait(60000, holds, 10) then
    error(('expected %s, and have %s and %s'):format(what, vim.inspect(vim.diagnostic.get()), vim.inspect(M.messages)))
  end
end

function M.assert_has(text, part)
  assert(text:find(part, 1, true), ('expected %q in %q'):format(part, text))
end

--- The prelude stands in for LLVM's headers.
local function make_checkout()
  local checkout = vim.fn.tempname() .. ' checkout'
  local headers = checkout .. '/llvm/include/llvm/Target'
  assert(vim.system({ 'cp', '-R', M.repository .. '/tests/checkout', checkout }):wait().code == 0)
  vim.fn.mkdir(checkout .. '/.git')
  vim.fn.mkdir(headers, 'p')
  for name in vim.fs.dir(M.repository .. '/server/demo/prelude') do
    if not vim.startswith(name, 'tiny') then
      local lines = vim.tbl_map(function(line)
        return (line:gsub('^include "', 'include "llvm/Target/'))
      end, vim.fn.readfile(M.repository .. '/server/demo/prelude/' .. name))
      vim.fn.writefile(lines, headers .. '/' .. name)
    end
  end
  return checkout
end

function M.client()
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

--- Opens a file of a new checkout, by default an included one, with `config` over the plugin's.
function M.open(config, name)
  vim.lsp.config.tablegen_analyzer = config or {}
  vim.lsp.enable('tablegen_analyzer')
  vim.cmd.edit(vim.fn.fnameescape(make_checkout() .. '/llvm/lib/Target/Toy/' .. (name or 'ToyInstrInfo.td')))
end

function M.start(config, name)
  M.open(config, name)
  M.wait_for('the server to attach', M.client)
end

--- Makes the open file's checkout a repository with one commit.
function M.commit()
  local script = 'git init && git add . && git -c user.name=test -c user.email= commit -m test'
  local options = { cwd = vim.fs.root(0, '.git'), clear_env = true, env = { PATH = vim.env.PATH } }
  assert(vim.system({ 'sh', '-c', script }, options):wait().code == 0)
end

function M.reset()
  vim.lsp.enable('tablegen_analyzer', false)
  vim.cmd('silent! tabonly | silent! only | silent %bwipeout!')
  M.wait_for('the server to stop', function()
    return #vim.lsp.get_clients() == 0
  end)
  vim.diagnostic.reset()
  M.messages = {}
end

function M.type_at(text, keys)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, text)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

--- Waits until the errors of all files have just these codes, and returns them.
function M.wait_for_errors(codes)
  local function errors()
    return vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })
  end
  M.wait_for('the errors ' .. vim.inspect(codes), function()
    return vim.deep_equal(
      codes,
      vim.tbl_map(function(it)
        return it.code
      end, errors())
    )
  end)
  return errors()
end

function M.text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

function M.read_hover()
  M.wait_for('a hover', function()
    return vim.b.lsp_floating_preview and vim.api.nvim_win_is_valid(vim.b.lsp_floating_preview)
  end)
  local window = vim.b.lsp_floating_preview
  local text = M.text_of(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

--- Returns the buffer that a command opens.
function M.wait_for_page()
  M.wait_for('a page', function()
    return vim.bo.buftype == 'nofile'
  end)
  return vim.api.nvim_get_current_buf()
end

--- Reads the window that a command opens, and closes it.
function M.read_page()
  local text = M.text_of(M.wait_for_page())
  assert(not M.client() and not vim.bo.modifiable)
  vim.api.nvim_feedkeys('q', 'tx', false)
  return text
end

--- Runs `action`, and takes the first item with `label` from the menu that it opens.
function M.choose(label, action)
  local labels
  vim.ui.select = function(items, options, on_choice)
    labels = vim.tbl_map(options.format_item, items)
    for index, text in ipairs(labels) do
      if text:find(label, 1, true) then
        return on_choice(items[index], index)
      end
    end
  end
  action()
  M.wait_for('a menu', function()
    return labels
  end)
  M.assert_has(table.concat(labels, '\n'), label)
end

function M.health()
  vim.cmd('silent checkhealth tablegen-analyzer')
  M.wait_for('the health report', function()
    return vim.bo.filetype == 'checkhealth'
  end)
  local text = M.text_of(0)
  vim.cmd.bwipeout()
  return text
end

return M
