"""What a study is: its assays, its clinical tables, and the names of its genes and samples."""
