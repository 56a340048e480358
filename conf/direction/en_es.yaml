source: en
language: es
