source: fr
language: fr
