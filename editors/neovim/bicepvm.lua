vim.filetype.add({ extension = { bicep = 'bicep', bicepparam = 'bicep-params' } })

local function run_pipeline(lens, context)
  local at = { uri = lens.arguments[1], position = lens.arguments[2] }
  local found = vim.lsp.get_client_by_id(context.client_id):request_sync('bicepvm/deployables', at, 9000)
  local root = vim.iter(found.result):find(function(each) return each.pipelines[1] end)
  local what = root and { root.file, '--pipeline', root.pipelines[1] } or { vim.uri_to_fname(at.uri) }
  local command = vim.list_extend({ 'bicepvm', 'run', '--line=' .. vim.fn.input('Log line: ') }, what)
  if root and vim.g.bicepvm_env then table.insert(command, '--env=' .. vim.g.bicepvm_env) end
  print(vim.fn.system(command))
end

vim.lsp.config('bicepvm', {
  cmd = { 'bicepvm', 'lsp' },
  filetypes = { 'bicep', 'bicep-params', 'yaml', 'toml' },
  root_markers = { 'bicepvm.toml', '.git' },
  settings = { bicepvm = { environment = vim.g.bicepvm_env or '' } },
  commands = { ['bicepvm.runPipeline'] = run_pipeline },
})
vim.lsp.enable('bicepvm')
