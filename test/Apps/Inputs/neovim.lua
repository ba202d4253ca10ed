-- Waits for a finding and a shape, applies its quick fix, waits for it to go, and saves the file.
local function find(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.code == code end)
end

local ok, why = pcall(function()
  -- A run that fails says so in a diagnostic too.
  vim.wait(600000, function()
    return vim.iter(vim.diagnostic.get(0)):any(function(d) return d.source == 'libtorch-tidy' end)
  end)
  local finding = assert(find('torch-retained-graph'), 'no finding in ' .. vim.inspect(vim.diagnostic.get(0)))
  assert(#finding.user_data.lsp.relatedInformation == 2, vim.inspect(finding))
  assert(vim.wait(60000, function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(h) return h.inlay_hint.label == '[512, 512]' end)
  end), 'no shape')
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.lsp.buf.code_action({ apply = true, context = { only = { 'quickfix' } } })
  assert(vim.wait(600000, function()
    return not find('torch-retained-graph') and find('torch-retained-view') ~= nil
  end), 'the finding stayed')
  vim.cmd.write()
end)
io.stderr:write(ok and '' or why .. '\n')
vim.cmd(ok and 'quitall' or 'cquit')
