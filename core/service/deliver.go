package service

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// Deliver answers a request from the layers of a choice.
func (s *Service) Deliver(ctx context.Context, c BookChoice, r delivery.Request) (delivery.Result, error) {
	layers, err := s.OpenLayers(ctx, c)
	if err != nil {
		return delivery.Result{}, err
	}
	return s.DeliverFrom(ctx, layers, r), ctx.Err()
}

// DeliverFrom is Deliver for layers that are open.
func (s *Service) DeliverFrom(ctx context.Context, layers Layers, r delivery.Request) delivery.Result {
	r.Books, r.NoDefault, r.Warnings = layers.Books, layers.NoDefault, layers.Warnings
	if r.Moment == delivery.Prompt && r.Rank == nil {
		sources, release := s.layerSources(layers.Books)
		defer release()
		near := s.Compare(ctx, r.Prompt, layers.Books...)
		r.Rank, r.Notice = delivery.WithMeaning(sources, near), near.Notice
	}
	return delivery.Deliver(ctx, r)
}

// layerSources pairs books with their warm indexes, which stay in use until release is called.
func (s *Service) layerSources(books []*book.Book) (sources []search.Source, release func()) {
	var held []*warmBook
	for _, b := range books {
		warm := s.cache.acquire(b.Slug())
		held = append(held, warm)
		sources = append(sources, search.Source{Index: &warm.indexes.text, Book: b})
	}
	return sources, func() {
		for _, warm := range held {
			s.cache.release(warm)
		}
	}
}
