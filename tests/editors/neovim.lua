-- Run in the folder that setups.test.mjs writes. A failed assertion exits with 1.
vim.g.bicepvm_env = 'dev'
dofile(arg[1])

local function await(what, condition)
  assert(vim.wait(60000, condition), what .. ': ' .. vim.inspect(vim.diagnostic.get(0)))
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method, more)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local reply = assert(client:request_sync(method, vim.tbl_extend('force', at, more or {}), 60000))
  return assert(reply.result, method .. ': ' .. vim.inspect(reply)), client.offset_encoding
end

vim.cmd.edit('wide.bicep')
await('a diagnostic', function() return #errors() == 1 end)
local found = errors()[1]
local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.lnum, found.end_col, {})
assert(found.code == 'BCP057' and marked[1] == 'prot', vim.inspect(found))

vim.api.nvim_buf_set_text(0, found.lnum, found.col + 1, found.lnum, found.col + 3, { 'or' })
await('no diagnostic', function() return #errors() == 0 end)

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col + 2 })
assert(ask('textDocument/hover').contents.value:find('int'))
local offered = ask('textDocument/completion')
assert(vim.iter(offered.items or offered):any(function(item) return item.label == 'port' end))

local edit, encoding = ask('textDocument/rename', { newName = 'gate' })
assert(encoding == 'utf-8', encoding)
vim.lsp.util.apply_workspace_edit(edit, encoding)
assert(vim.fn.getline(2) == "output o array = ['é😀日本', gate]", vim.fn.getline(2))

vim.cmd.edit('wide.bicepparam')
assert(vim.fn.getline(2) == "param gate = 'text'", vim.fn.getline(2))
await('a wrong value', function() return #errors() == 1 and errors()[1].lnum == 1 end)

vim.cmd.edit('flow.bicep')
await('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_win_set_cursor(0, { 1, 7 })
assert(ask('textDocument/hover').contents.value:find('`dev` %(chosen%)'))
local printed
vim.fn.input, print = function() return 'hello' end, function(text) printed = text end
vim.lsp.get_clients({ bufnr = 0 })[1]:exec_cmd(ask('textDocument/codeLens')[1].command)
assert(printed:find('~ message: "HELLO"', 1, true), printed)
