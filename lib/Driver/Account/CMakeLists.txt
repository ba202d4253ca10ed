target_sources(TorchTidyDriver PRIVATE
  Account/Account.cpp Account/Ledger.cpp Account/ProjectText.cpp Account/Readings.cpp Account/TensorWords.cpp
  Account/Comparison.cpp Account/Conditions.cpp Account/Configurations.cpp Account/Expression.cpp)
