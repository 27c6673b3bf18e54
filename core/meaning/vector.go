package meaning

import (
	"encoding/binary"
	"math"
)

// Vector is a direction, in one signed byte for each dimension. That moves a
// cosine by about 0.001. An empty one stands for a text that the model does not know.
type Vector []byte

// Quantize returns the direction of a model's vector.
func Quantize(values []float32) Vector {
	var largest float64
	for _, value := range values {
		largest = max(largest, math.Abs(float64(value)))
	}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return Vector{}
	}
	v := make(Vector, len(values))
	for i, value := range values {
		v[i] = byte(int8(math.Round(float64(value) / largest * math.MaxInt8)))
	}
	return v
}

// unit is a vector with the factor that gives it length 1.
type unit struct {
	vector Vector
	scale  float32
}

func unitOf(v Vector) unit {
	squared := dot(v, v)
	if squared == 0 {
		return unit{}
	}
	return unit{v, float32(1 / math.Sqrt(float64(squared)))}
}

func (u unit) comparesWith(other unit) bool {
	return len(u.vector) > 0 && len(u.vector) == len(other.vector)
}

func (u unit) cosine(other unit) float32 {
	return float32(dot(u.vector, other.vector)) * u.scale * other.scale
}

func dot(a, b Vector) (sum int) {
	for i := range a {
		sum += int(int8(a[i])) * int(int8(b[i]))
	}
	return sum
}

// query is a unit laid out for the many cosines of a search, which is where that spends its time.
type query struct {
	unit
	// packed has, for each eight dimensions, four numbers: dimension k times 2³², plus dimension k+4.
	packed [][4]uint64
	// excess is what reading the other vector's bytes as unsigned adds to a product.
	excess int
}

func queryOf(v Vector) *query {
	q := &query{unit: unitOf(v)}
	for v = q.vector; len(v) >= 8; v = v[8:] {
		var four [4]uint64
		for k := range four {
			high, low := int64(int8(v[k])), int64(int8(v[k+4]))
			four[k] = uint64(high<<32 + low)
			q.excess += 128 * int(high+low)
		}
		q.packed = append(q.packed, four)
	}
	return q
}

// cosine equals the unit's. One multiplication leaves the sum of two products in the upper half of its result.
func (q *query) cosine(other unit) float32 {
	const signs, twoBytes = 0x8080808080808080, 0x000000ff000000ff
	var sum uint64
	v := other.vector
	for i := 0; i < len(q.packed) && len(v) >= 8; i, v = i+1, v[8:] {
		eight, four := binary.LittleEndian.Uint64(v)^signs, &q.packed[i]
		sum += (eight&twoBytes)*four[0] + (eight>>8&twoBytes)*four[1] + (eight>>16&twoBytes)*four[2] + (eight>>24&twoBytes)*four[3]
	}
	upper := int32((sum + 1<<31) >> 32) // rounded, since a negative lower half has borrowed from it
	return float32(int(upper)-q.excess+dot(v, q.vector[8*len(q.packed):])) * q.scale * other.scale
}
