"""Static types: what each expression's type is, and where one cannot fit."""
