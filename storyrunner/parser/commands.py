from storyrunner.parser.vocabulary import Vocabulary as Vocabulary
