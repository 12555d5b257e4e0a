vim.filetype.add({ extension = { bicep = 'bicep', bicepparam = 'bicep-params' } })
vim.lsp.config('bicepvm', {
  cmd = { 'bicepvm', 'lsp' },
  filetypes = { 'bicep', 'bicep-params' },
  root_markers = { 'bicepvm.toml', '.git' },
})
vim.lsp.enable('bicepvm')
