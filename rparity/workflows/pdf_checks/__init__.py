"""What `rparity verify` asks of a PDF itself: its pages and its signatures."""
