// Shows the folder to be Eigen's.
