-- The pronouns and connectives by which a sentence that opens with one points back at the text
-- before it, as a list. It is empty for a language that has no stop list.
CREATE OR REPLACE MACRO _internal.pointing_words(lang) AS
string_split(CASE lang
    WHEN 'en' THEN 'he she it they him her them his its their this that these those such both neither '
        || 'he''s he''d he''ll she''s she''d she''ll it''s they''re they''ve they''d they''ll that''s which '
        || 'and but or nor so yet for then thus hence however therefore also besides moreover furthermore '
        || 'nevertheless still instead otherwise meanwhile consequently accordingly indeed again here '
        || 'because likewise similarly finally second third another other others yes'
    WHEN 'fr' THEN 'il elle ils elles lui eux son sa ses leur leurs ce c'' cet cette ces cela ceci ça celui '
        || 'celle ceux celles celui-ci celle-ci ceux-ci celui-là tel telle tels telles et mais ou or donc '
        || 'car ni puis alors ainsi aussi cependant pourtant toutefois néanmoins ensuite enfin là voilà '
        || 'oui non'
    WHEN 'de' THEN 'er sie es ihm ihn ihr ihre ihnen sein seine dies diese dieser dieses diesen diesem '
        || 'solche jene jener und aber oder denn doch dann also auch so daher deshalb darum dabei damit '
        || 'dazu danach darauf dort jedoch außerdem trotzdem dennoch sondern'
    WHEN 'es' THEN 'él ella ellos ellas ello su sus este esta esto estos estas ese esa eso esos esas aquel '
        || 'aquella y e pero o ni pues entonces luego así también tampoco además sino mas allí porque'
    WHEN 'it' THEN 'egli ella esso essa essi esse lui lei loro questo questa questi queste quello quella '
        || 'quel quei ciò tale tali e ed ma o né però poi allora dunque quindi così anche inoltre infatti '
        || 'tuttavia invece perciò'
    WHEN 'nl' THEN 'hij zij ze hem haar hun zijn dit dat deze die zulke en maar of want dus toen dan ook '
        || 'toch daarom daarna daar echter bovendien zo'
    WHEN 'pt' THEN 'ele ela eles elas seu sua seus suas este esta isto estes estas esse essa isso esses '
        || 'essas aquele aquela e mas ou nem pois então depois assim também porém contudo todavia portanto'
END, ' ');
