"""`rparity predict`: score a table with a model that R saved."""
