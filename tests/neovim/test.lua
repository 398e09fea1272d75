-- An author's first minute in Neovim, with no configuration, in a tree laid out as LLVM's is:
--
--   PATH=target/debug:$PATH nvim --clean --headless -n -l tests/neovim/test.lua

local repository = vim.fs.abspath(vim.fs.joinpath(vim.fs.dirname(arg[0]), '../..'))

---@param what string
---@param holds fun(): any
local function wait_for(what, holds)
  if not vim.wait(60000, holds, 10) then
    error(('expected %s, and have %s'):format(what, vim.inspect(vim.diagnostic.get())))
  end
end

---@param text string
---@param keys string
local function type_at(text, keys)
  assert(vim.fn.search('\\V' .. text) > 0, text)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

--- The prelude stands in for LLVM's headers.
---@return string
local function make_checkout()
  local checkout = vim.fn.tempname() .. ' checkout'
  local headers = checkout .. '/llvm/include/llvm/Target'
  assert(vim.system({ 'cp', '-R', repository .. '/tests/neovim/checkout', checkout }):wait().code == 0)
  vim.fn.mkdir(headers, 'p')
  for name in vim.fs.dir(repository .. '/server/demo/prelude') do
    local lines = vim.tbl_map(function(line)
      return (line:gsub('^include "', 'include "llvm/Target/'))
    end, vim.fn.readfile(repository .. '/server/demo/prelude/' .. name))
    vim.fn.writefile(lines, headers .. '/' .. name)
  end
  return checkout
end

---@return string
local function read_hover()
  wait_for('a hover', function()
    return vim.b.lsp_floating_preview and vim.api.nvim_win_is_valid(vim.b.lsp_floating_preview)
  end)
  local window = vim.b.lsp_floating_preview
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

vim.o.showmode = false
vim.opt.runtimepath:append(repository .. '/editors/nvim')
vim.lsp.enable('tablegen_analyzer')
vim.cmd.edit(vim.fn.fnameescape(make_checkout() .. '/llvm/lib/Target/Toy/ToyInstrInfo.td'))
wait_for('the server to attach', function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)

type_at('GPR:$b', 'cwFPR<Esc>')
wait_for('one error', function()
  return #vim.diagnostic.get() == 1
end)
local slip = vim.diagnostic.get(0)[1]
local text = vim.api.nvim_buf_get_text(0, slip.lnum, slip.col, slip.end_lnum, slip.end_col, {})[1]
assert(slip.severity == vim.diagnostic.severity.ERROR, vim.inspect(slip))
assert(vim.startswith(text, 'FPR'), 'the error stands on ' .. text)
assert(slip.message == '`add` needs an integer here, but `$b` is f32', slip.message)

type_at('ADD $a', 'K')
local shown = read_hover()
assert(shown:find('add $rd, $lhs, $rhs', 1, true), shown)

type_at('FPR', 'cwGPR<Esc>')
wait_for('no error', function()
  return #vim.diagnostic.get() == 0
end)

vim.lsp.buf.definition()
wait_for('a jump to the definition', function()
  return vim.startswith(vim.api.nvim_get_current_line(), 'def GPR')
end)

io.stdout:write('neovim: 1 passed, 0 failed\n')
