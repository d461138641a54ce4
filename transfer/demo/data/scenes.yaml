# Characters are given by name. Sergeant Hask, Nan Pellow and Wren each hold a piece of the secret.
pinned: [Odile Varne, Nan Pellow, Sergeant Hask]

scenes:
  - session: 2
    time: three in the morning
    location: The Hourhouse
    weather: still and cold
    present: [Wren Ashby, Brother Calloway, Sergeant Hask, The Cuckoo]
    narrative: |
      The jars murmur in the dark. On the stroke of three a wicker mask leans out from the ninth
      gallery, nods to Brother Calloway as if they had an appointment, and takes the ladder to the
      roof. Sergeant Hask is slow with the lantern.
    main_character_description: |
      Two outsiders on the Tithe Office's payroll: a silent young locksmith, and a very large man
      who apologises to doors.
    lorebook:
      - title: The Ninth Gallery
        kind: location
        text: |
          The highest shelves of the Hourhouse, where the hours of the flood year are kept. Only
          senior clerks have a key.
    views:
      Sergeant Hask: |
        I was slow with the lantern on purpose. The lock of the ninth gallery was not picked. It was
        opened with an Office key, and I will not be the man who writes that down.
    states:
      Sergeant Hask:
        visible: Flustered, and blaming the lantern.
        private: Has torn a page out of the key register, and keeps it in his boot.

  - session: 2
    time: minutes later
    location: The roof of the Hourhouse
    weather: frost
    present: [Wren Ashby, The Cuckoo]
    narrative: |
      Wren Ashby is three strides behind when the slates go from under her. The Cuckoo, with a clear
      run to the lock gates, turns back, hauls her over the gutter by one hand, and is gone.
    states:
      Wren Ashby:
        visible: Grazed, and quieter than usual.
        private: Has a grey glove up her sleeve, and thinks she has seen its twin.
      The Cuckoo:
        private: Lost a glove on the roof, and knows exactly who has it.

  - session: 2
    time: before dawn
    location: The Late Arms
    weather: fog
    present: [Wren Ashby, Brother Calloway, Nan Pellow]
    narrative: |
      Nan Pellow is already up, mopping a floor that was clean at midnight. She has heard nothing
      and seen nobody, she says, before anyone has asked. There is eel pie.

      > [!secret]
      > The wet footprints that she is mopping lead from the cellar to the back door.
    views:
      Nan Pellow: |
        Odile Varne came up through the cellar ten minutes before they did, with one hand bare and
        the mask under her arm. I gave her my shawl, mopped away her footprints, and fed the lodgers
        until they stopped looking at the floor.
    states:
      Nan Pellow:
        visible: Brisk, and generous with the pie.
        private: Fears that Wren will work it out, and half hopes so.
