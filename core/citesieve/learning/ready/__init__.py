"""The filters of study design that ship with the program."""
