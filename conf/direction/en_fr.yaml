source: en
language: fr
