target_sources(TorchTidyDriver PRIVATE
  Account/Account.cpp Account/Ledger.cpp Account/ProjectText.cpp Account/Readings.cpp Account/TensorWords.cpp)
