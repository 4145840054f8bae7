"""How each body gets where its order aims it: path following, arrival slots and deadlocks."""
