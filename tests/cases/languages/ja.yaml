title: 地下室
language: ja
style: adventure
health: 9
items:
  ランプ:
    light: 点灯
    description: 古いランプ。
    options: [{command: ランプをつける, if: not 点灯, set: 点灯, result: 火がともった。}]
  鍵:
  箱: {closed: true, key: 鍵, holds: [骨], fixed: true, read: 開けるな。}
  骨:
characters:
  犬: {talk: ワン。}
states:
  庭:
    items: [ランプ, 鍵, 箱]
    exits: {北: 塔, down: 地下室}
  塔: {characters: [犬], exits: {南: 庭}, options: [{command: 口笛を吹く, if: has(骨), to: 門}]}
  地下室: {dark: true, exits: {上: 庭}, options: [{command: any direction, result: 壁だ。}]}
  門: {text: 合言葉は？, options: [{command: ひらけゴマ, to: 結末}]}
  結末: {text: ありがとう。, ending: win}
