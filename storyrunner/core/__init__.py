"""The one meaning of a story: steps over bounded slots. Play, proof and odds all read this."""
