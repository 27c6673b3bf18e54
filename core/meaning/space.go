package meaning

// Space is where one model's vectors lie.
type Space struct {
	// Model is the name in Embedded.
	Model string
	// Floor is the cosine of unrelated texts: near 0 for some models, and 0.7 for others.
	Floor float32
}

// Unrelated returns texts that have nothing to do with each other, for NewSpace.
func Unrelated() []string {
	return []string{
		"Knead the dough and let it rise overnight.",
		"The compiler rejects unused imports.",
		"Who won the cup final in 1998?",
		"Glaciers carve deep valleys.",
	}
}

// NewSpace measures a model by its vectors for the Unrelated texts.
func NewSpace(model string, unrelated [][]float32) Space {
	const highestFloor = 0.9
	var sum, pairs float32
	for i := range unrelated {
		for j := range i {
			a, b := unitOf(Quantize(unrelated[i])), unitOf(Quantize(unrelated[j]))
			if a.comparesWith(b) {
				sum += a.cosine(b)
				pairs++
			}
		}
	}
	return Space{model, max(0, min(sum/max(1, pairs), highestFloor))}
}

// similarity puts a cosine on a scale that all models share: 0 is unrelated and 1 the same.
func (s Space) similarity(cosine float32) float32 { return max(0, (cosine-s.Floor)/(1-s.Floor)) }
