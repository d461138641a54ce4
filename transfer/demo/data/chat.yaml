# Statements only: answering a question would wait for the embedding model to download.
messages:
  - Let's open session 3 with the river gone
  - Maybe Sergeant Hask has been following them all along
  - Remember that the bell of Old Tallow rings for each stolen hour
