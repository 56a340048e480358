source: en
language: de
