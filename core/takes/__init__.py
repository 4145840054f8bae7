"""What is done with a Take once it has been simulated: notes, joins, review and inspection."""
