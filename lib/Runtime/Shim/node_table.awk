# Lists the autograd nodes in LibTorch's generated/Functions.h and their saved
# tensors, for NodeContents.cpp.
#
# Usage: awk -v out=NodeTable.inc -f node_table.awk Functions.h

/^struct TORCH_API [A-Za-z0-9_]+ : public / {
  node = $3
  print "NODE(" node ")" > out
}
/^};/ { node = "" }
node != "" && /^  SavedVariable [A-Za-z0-9_]+;/ {
  sub(/;.*/, "", $2)
  print "SAVED(" node ", Tensor, " $2 ")" > out
}
node != "" && /^  std::vector<SavedVariable> [A-Za-z0-9_]+;/ {
  sub(/;.*/, "", $2)
  print "SAVED(" node ", TensorList, " $2 ")" > out
}
