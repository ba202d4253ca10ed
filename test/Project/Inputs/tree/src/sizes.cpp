int table_rows() { return 256; }
