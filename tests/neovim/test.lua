-- The plugin and the server in a real Neovim, in a tree laid out as LLVM's is:
--
--   PATH=$PWD/target/debug:$PATH nvim --clean --headless -n -l tests/neovim/test.lua

local editor = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'editor.lua'))
local assert_has, type_at, wait_for_errors = editor.assert_has, editor.type_at, editor.wait_for_errors

vim.o.showmode = false
vim.opt.runtimepath:append(editor.repository .. '/editors/nvim')
vim.cmd.runtime('plugin/tablegen-analyzer.lua')

local passed, failed = 0, 0

local function test(name, body)
  local ok, failure = xpcall(body, debug.traceback)
  io.stdout:write(ok and ('ok: %s\n'):format(name) or ('FAILED: %s\n%s\n'):format(name, failure))
  passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
  editor.reset()
end

local function marked_text(it)
  return vim.api.nvim_buf_get_text(it.bufnr, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
end

local function misspell_hover_and_fix()
  type_at('Binary<mnemonic,', 'cwBinray<Esc>')
  assert(marked_text(wait_for_errors({ 'unknown-class' })[1]) == 'Binray')

  type_at('Arithmetic<"add"', 'K')
  assert_has(editor.read_hover(), 'multiclass Arithmetic<string mnemonic>')

  editor.choose('Binary', function()
    type_at('Binray', 'gra')
  end)
  wait_for_errors({})
  assert_has(vim.api.nvim_get_current_line(), 'def rr : Binary<')
end

local ON_SAVE = { settings = { ['tablegen-analyzer'] = { backendChecks = 'onSave' } } }

test('a mistake in an included file is marked, the hover shows, and a quick fix clears it', function()
  editor.start()
  misspell_hover_and_fix()
end)

test('gq formats code and rewraps comments', function()
  editor.start()
  local function lines()
    return vim.api.nvim_buf_get_lines(0, 0, -1, true)
  end
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { '// One', '// two', 'def A:B;', 'def C:D;' })
  type_at('One', 'gqj')
  type_at('def A', 'gqq')
  assert(vim.deep_equal(lines(), { '// One two', 'def A : B;', 'def C:D;' }), vim.inspect(lines()))
  vim.lsp.buf.format()
  assert(lines()[3] == 'def C : D;')
end)

test('a new line is indented as you type', function()
  editor.start()
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { 'def A;' })
  type_at('def A', 'odef E : F<lt>1,<CR>2> {<CR>int a;<CR>}<Esc>')
  local lines = vim.api.nvim_buf_get_lines(0, 1, -1, true)
  assert(vim.deep_equal(lines, { 'def E : F<1,', '          2> {', '  int a;', '}' }), vim.inspect(lines))
end)

test('a backend error comes and goes as you type', function()
  editor.start()
  type_at('GPR:$b', 'cwFPR<Esc>')
  local diagnostic = wait_for_errors({ 'type-conflict' })[1]
  assert(marked_text(diagnostic) == 'FPR:$b', marked_text(diagnostic))
  assert_has(diagnostic.message, '`$b` is f32')
  type_at('FPR', 'cwGPR<Esc>')
  wait_for_errors({})

  type_at('ADDrr $a', 'K')
  assert_has(editor.read_hover(), 'add $rd, $lhs, $rhs')
  type_at('GPR', '<C-]>')
  assert_has(vim.api.nvim_get_current_line(), 'def GPR')
end)

test('a file that is loaded but hidden keeps its error, and shows it once when it is opened', function()
  editor.start()
  local path = vim.fn.expand('%:p:h') .. '/ToyRegisterInfo.td'
  vim.fn.writefile({ 'def Late : Absent;' }, path, 'a')
  vim.cmd('silent write')
  wait_for_errors({ 'unknown-class' })

  local hidden = vim.fn.bufadd(path)
  vim.fn.bufload(hidden)
  editor.wait_for('the server to attach', function()
    return vim.lsp.get_clients({ bufnr = hidden })[1]
  end)
  vim.wait(1000)
  assert(wait_for_errors({ 'unknown-class' })[1].bufnr == hidden)

  vim.cmd.buffer(hidden)
  vim.wait(1000)
  wait_for_errors({ 'unknown-class' })
  type_at('def Late', 'dd')
  wait_for_errors({})
end)

test('in on-save mode, a backend error appears only after :write', function()
  editor.start(ON_SAVE)
  -- This shows that the server has its settings and has checked the opened text.
  misspell_hover_and_fix()

  type_at('GPR:$b', 'cwFPR<Esc>')
  misspell_hover_and_fix()
  assert(not vim.wait(2000, function()
    return #vim.diagnostic.get() > 0
  end))
  vim.cmd('silent write')
  wait_for_errors({ 'type-conflict' })
end)

test('records are expanded and explained', function()
  editor.start()
  type_at('defm ADD', '<Cmd>TableGen expand<CR>')
  local records = editor.read_page()
  assert_has(records, 'def ADDrr')
  assert_has(records, 'def ADDri')

  type_at('SHLri $a', '<Cmd>TableGen explain<CR>')
  assert_has(editor.read_page(), 'Arithmetic')
  vim.cmd('TableGen explain ADDri.AsmString')
  assert_has(editor.read_page(), 'addi $rd')
end)

test('an explanation links its places, and an unknown name gets a suggestion', function()
  editor.start()
  vim.cmd('TableGen explain ADDri.AsmStrin')
  editor.wait_for('a suggestion', function()
    return table.concat(editor.messages):find('did you mean `AsmString`', 1, true)
  end)
  vim.cmd('TableGen explain ADDri.AsmString')
  editor.wait_for_page()
  type_at('string AsmString', '<CR>')
  assert_has(vim.api.nvim_buf_get_name(0), 'include/llvm/Target/')
  assert_has(vim.api.nvim_get_current_line():sub(vim.fn.col('.')), 'AsmString')
  assert(#vim.api.nvim_list_wins() == 2)
end)

test('a page of records follows edits', function()
  editor.start()
  type_at('defm SHL', '<Cmd>TableGen expand<CR>')
  local page = editor.wait_for_page()
  vim.cmd.wincmd('p')
  type_at('defm SHL', 'Odefm SUB : Arithmetic<"sub">;<Esc>')
  type_at('shl">', 'cwsll<Esc>')
  -- Only Neovim's main loop sends this.
  vim.api.nvim_exec_autocmds('TextChanged', { buffer = 0 })
  editor.wait_for('the new text', function()
    return editor.text_of(page):find('def SHLrr.*"sll %$rd')
  end)
end)

test('accepting a class opens signature help', function()
  editor.start()
  type_at('defm ADD', 'Odef X : Binar<Esc>')
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  params.position = { line = vim.fn.line('.') - 1, character = vim.fn.col('.') }
  local item = editor.client():request_sync('textDocument/completion', params, 60000).result.items[1]
  type_at('def X', 'Ay<lt>"x", GPR>;<Esc>Fx')
  editor.client():exec_cmd(item.command)
  assert_has(editor.read_hover(), 'Binary<string mnemonic')
end)

test('the health report has the log: the version, and each root with its evidence', function()
  editor.start()
  editor.wait_for('the log', function()
    return editor.health():find('tablegen%-analyzer [%d.]+ at .*root .*Toy%.td%s+source%s+inferred')
  end)
end)

test('a wrong key in the project file is reported with no .td file open', function()
  editor.open({}, 'tablegen-analyzer.toml')
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { 'defines = 1' })
  vim.cmd('silent write')
  wait_for_errors({ 'invalid-setting' })
  type_at('1', 's[]<Esc><Cmd>silent write<CR>')
  wait_for_errors({})
  vim.lsp.get_clients()[1]:stop()
end)

test('unsaved text is compared with HEAD', function()
  editor.start()
  editor.commit()
  type_at('shl">', 'cwsll<Esc><Cmd>TableGen diff<CR>')
  assert_has(editor.read_page(), 'SHLrr: AsmString "shl $rd, $lhs, $rhs" → "sll $rd, $lhs, $rhs"')
end)

test('a code lens opens its records', function()
  editor.start()
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  local lenses = editor.client():request_sync('textDocument/codeLens', params, 60000).result
  local lens = lenses[#lenses]
  lens = lens.command and lens or editor.client():request_sync('codeLens/resolve', lens, 60000).result
  editor.client():exec_cmd(lens.command)
  assert_has(editor.read_page(), 'def SHLrr')
end)

test('a chosen root survives a restart', function()
  -- The plugin sends a choice as a request, which another may overtake.
  local function wait_for_root(root)
    editor.wait_for(root, function()
      return editor.health():find(root, 1, true)
    end)
  end
  editor.start()
  wait_for_root('Toy/Toy.td')
  editor.choose('ToyFast.td', function()
    vim.cmd('TableGen root')
  end)
  wait_for_root('Toy/ToyFast.td')

  local old = editor.client().id
  vim.cmd('TableGen restart')
  editor.wait_for('a new server alone', function()
    return #vim.lsp.get_clients() == 1 and editor.client() and editor.client().id ~= old
  end)
  wait_for_root('Toy/ToyFast.td')
  editor.choose('Automatic', function()
    vim.cmd('TableGen root')
  end)
  wait_for_root('Toy/Toy.td')
  assert(#editor.messages == 0, vim.inspect(editor.messages))
end)

test('a name in C++ leads to its def, and nothing else is offered there', function()
  editor.start({}, 'ToyInstrInfo.cpp')
  for _, feature in ipairs({ 'completion', 'rename', 'references', 'diagnostic', 'semanticTokens/full' }) do
    assert(#vim.lsp.get_clients({ bufnr = 0, method = 'textDocument/' .. feature }) == 0, feature)
  end
  assert(not vim.bo.omnifunc:find('lsp'))

  type_at('bool', 'O// größer<Esc>')
  type_at('SHLrr', 'K')
  assert_has(editor.read_hover(), 'shl $rd, $lhs, $rhs')
  type_at('SHLrr', '<C-]>')
  assert_has(vim.api.nvim_get_current_line(), 'defm SHL')
  editor.wait_for('the server to attach', editor.client)
  assert(#vim.lsp.get_clients({ name = 'tablegen_analyzer' }) == 1 and #vim.diagnostic.get() == 0)

  vim.cmd.buffer('ToyInstrInfo.cpp')
  local old = editor.client().id
  vim.cmd('TableGen restart')
  editor.wait_for('a new client alone', function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1 and editor.client().id ~= old
  end)
  type_at('SHLrr', 'K')
  assert_has(editor.read_hover(), 'shl $rd')
  vim.bo.modified = false
end)

test('C++ is left alone with the setting off, and in a project without .td files', function()
  local function stays_alone()
    return not vim.wait(1000, function()
      return #vim.lsp.get_clients({ _uninitialized = true }) > 0
    end)
  end
  editor.open({ settings = { ['tablegen-analyzer'] = { attachToCpp = false } } }, 'ToyInstrInfo.cpp')
  assert(vim.bo.filetype == 'cpp' and stays_alone())

  vim.lsp.config.tablegen_analyzer = {}
  vim.lsp.enable('tablegen_analyzer')
  local project = vim.fn.tempname()
  vim.fn.mkdir(project .. '/.git', 'p')
  vim.cmd.edit(project .. '/main.cpp')
  assert(vim.bo.filetype == 'cpp' and stays_alone())
end)

test('a missing binary gets advice', function()
  editor.open({ cmd = { 'no-such-analyzer' } })
  editor.wait_for('a message', function()
    return #editor.messages > 0
  end)
  assert_has(table.concat(editor.messages), 'cargo install')
  assert_has(editor.health(), '`no-such-analyzer` is not found')
end)

io.stdout:write(('neovim: %d passed, %d failed\n'):format(passed, failed))
os.exit(failed == 0 and 0 or 1)
