// Package doctarget emits a library's reference in Markdown: a page for each op, and a table of all.
package doctarget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpptarget"
	"github.com/goopgen/go-opgen/emit/gotarget"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/opgen"
)

// Target is the reference target.
type Target struct {
	// Coverage is by the op's name. Only a built library knows it; if it is nil, the pages say what the specs allow.
	Coverage map[string]Coverage
}

// A Coverage is what an op has in a built library.
type Coverage struct {
	Kernels  [len(opgen.Devices)][]string // the element types served
	Gradient bool
}

// Jobs implements [emit.Target].
func (t Target) Jobs(lib *opgen.Library) []emit.Job {
	job := func(path string, write func(*page)) emit.Job {
		return emit.Job{Path: path, Render: func() ([]byte, error) {
			var p page
			p.block("<!-- " + emit.Header + " -->")
			write(&p)
			return p.Bytes(), nil
		}}
	}
	jobs := []emit.Job{job("README.md", func(p *page) { t.index(p, lib) })}
	for _, op := range lib.Callable() {
		jobs = append(jobs, job(pagePath(op), func(p *page) { t.opPage(p, lib, op) }))
	}
	return jobs
}

func pagePath(op *opgen.Op) string { return "ops/" + op.Name + ".md" }

func (t Target) index(p *page, lib *opgen.Library) {
	p.block("# The ops of " + code(lib.Name))
	if t.Coverage != nil {
		p.block("A device's column has the element types for which the op has a kernel there, and ∇ if it also has a gradient.")
	} else {
		p.block("A device's column says whether the spec allows a kernel there, and has ∇ if the spec gives a gradient.")
	}
	var rows [][]string
	for _, op := range lib.Callable() {
		rows = append(rows, slices.Concat([]string{fmt.Sprintf("[%s](%s)", code(op.Name), pagePath(op))}, t.deviceCells(op), []string{text(op.Summary())}))
	}
	p.table(slices.Concat([]string{"Op"}, deviceNames(), []string{""}), rows)
}

func deviceNames() (names []string) {
	for _, device := range opgen.Devices {
		names = append(names, device.String())
	}
	return names
}

func (t Target) deviceCells(op *opgen.Op) (cells []string) {
	for _, device := range opgen.Devices {
		cell, gradient := strings.Join(t.Coverage[op.Name].Kernels[device], ", "), t.Coverage[op.Name].Gradient
		if t.Coverage == nil && op.Supports(device) {
			cell, gradient = "allowed", !op.NonDifferentiable && (op.Grads != nil || op.View)
		}
		if cell == "" {
			cell = "–"
		} else if gradient {
			cell += " ∇"
		}
		cells = append(cells, cell)
	}
	return cells
}

func (t Target) opPage(p *page, lib *opgen.Library, op *opgen.Op) {
	p.block("# " + code(op.Name))
	for paragraph := range strings.SplitSeq(op.Doc, "\n\n") {
		p.block(text(paragraph))
	}
	p.fenced("python", pytarget.Signatures(lib, op))
	p.fenced("go", gotarget.Signatures(op))
	p.fenced("cpp", cpptarget.Signatures(lib, op))

	var args, results [][]string
	for _, arg := range op.Args {
		args = append(args, []string{code(arg.Name), argType(arg), code(arg.Source.Default), code(arg.Source.Shape), text(arg.Doc)})
	}
	for _, r := range op.Returns {
		shape := code(r.Source.Shape)
		if r.InPlace != nil {
			shape = code(r.InPlace.Name) + ", changed in place"
		}
		results = append(results, []string{code(r.Name), code(r.Type.String()), shape, text(r.Doc)})
	}
	p.table([]string{"Arg", "Type", "Default", "Shape", ""}, args)
	p.table([]string{"Result", "Type", "Shape", ""}, results)
	p.table(deviceNames(), [][]string{t.deviceCells(op)})

	var grads [][]string
	for _, grad := range op.Grads {
		var names []string
		for _, arg := range grad.For {
			if arg != nil {
				names = append(names, code(arg.Name))
			}
		}
		grads = append(grads, []string{strings.Join(names, ", "), code(grad.Source.Name)})
	}
	p.table([]string{"Gradient of", "Formula"}, grads)
	p.fenced("text", op.Manual)
}

func argType(arg *opgen.Arg) string {
	parts := []string{code(arg.Type.String())}
	for _, cast := range arg.Casts {
		parts = append(parts, code(cast.String()))
	}
	if arg.Values != nil {
		parts = nil
		for _, value := range arg.Values {
			parts = append(parts, code(`"`+value.Name+`"`))
		}
	}
	return strings.Join(parts, " or ")
}
