package runtime

// A nodeQueue is a heap that gives the latest node first. container/heap would
// cost as much as the rest of a step.
type nodeQueue []*node

func (q *nodeQueue) push(n *node) {
	heap := append(*q, n)
	for i := len(heap) - 1; i > 0 && heap[(i-1)/2].sequence < n.sequence; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], n
	}
	*q = heap
}

func (q *nodeQueue) pop() *node {
	heap := *q
	top, last := heap[0], len(heap)-1
	heap[0], heap = heap[last], heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1].sequence > heap[child].sequence {
			child++
		}
		if heap[i].sequence >= heap[child].sequence {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	*q = heap
	return top
}

// A gradientMap owns the gradients that wait for their turn. The latest is kept
// beside the map, which a chain of ops then never touches.
type gradientMap struct {
	latest     *variable
	latestGrad *Tensor
	rest       map[*variable]*Tensor
}

// put stores the gradient of a variable that has none here.
func (m *gradientMap) put(v *variable, grad *Tensor) {
	if m.latest != nil {
		if m.rest == nil {
			m.rest = map[*variable]*Tensor{}
		}
		m.rest[m.latest] = m.latestGrad
	}
	m.latest, m.latestGrad = v, grad
}

// take hands over v's gradient, or nil if it has none.
func (m *gradientMap) take(v *variable) (grad *Tensor) {
	if m.latest == v {
		grad, m.latest, m.latestGrad = m.latestGrad, nil, nil
	} else if grad = m.rest[v]; grad != nil {
		delete(m.rest, v)
	}
	return grad
}

func (m *gradientMap) clear() {
	m.latestGrad.Release()
	for _, grad := range m.rest {
		grad.Release()
	}
	*m = gradientMap{}
}
