package openai

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// vectorsIn reads an answer to so many texts, the probe last, and returns their vectors in order.
func vectorsIn(content []byte, texts int) ([][]float32, error) {
	var answer struct {
		Data []struct {
			Index     *int       `json:"index"`
			Embedding []*float32 `json:"embedding"`
		} `json:"data"`
	}
	if json.Unmarshal(content, &answer) != nil {
		return nil, errors.New("it is not JSON with lists of numbers")
	}
	if len(answer.Data) != texts {
		return nil, fmt.Errorf("the number of vectors is %d, not %d", len(answer.Data), texts)
	}
	vectors := make([][]float32, texts)
	for at, item := range answer.Data {
		if item.Index != nil {
			at = *item.Index
		}
		switch {
		case at < 0 || at >= texts || vectors[at] != nil:
			return nil, fmt.Errorf("the index %d is out of range or used twice", at)
		case len(item.Embedding) == 0 || slices.Contains(item.Embedding, nil):
			return nil, errors.New("a vector is empty or holds null")
		case len(item.Embedding) != len(answer.Data[0].Embedding):
			return nil, errors.New("the vectors differ in length")
		}
		for _, value := range item.Embedding {
			vectors[at] = append(vectors[at], *value)
		}
	}
	// Such vectors would be kept for good, and never find anything. Two may be equal, as a query may be the probe.
	probe := vectors[texts-1]
	allEqual := !slices.ContainsFunc(vectors, func(vector []float32) bool { return !slices.Equal(vector, probe) })
	switch {
	case allEqual && texts > 1 && slices.Max(probe) == 0 && slices.Min(probe) == 0:
		return nil, errors.New("the vectors are all zero")
	case allEqual && texts > 2:
		return nil, errors.New("different texts have the same vector")
	}
	return vectors, nil
}
