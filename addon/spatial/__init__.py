"""Where objects are and what shape they have, for reading scenes and rigs alike."""
