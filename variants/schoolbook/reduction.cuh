// The knob `reduction`, for any product that is made of rows.
#pragma once

#include "limbench/positional.cuh"
#include "montgomery.cuh"
#include "solinas.cuh"

namespace limbench::schoolbook {

template <class Config, class Product>
using Reduction = std::conditional_t<Config::reduction == Config::Reduction::solinas,
                                     Solinas<Config>, Montgomery<Product>>;

template <class Config, class Product>
using ReducedField =
    PositionalField<Config::kWords, Separated<Product, Reduction<Config, Product>>>;

}  // namespace limbench::schoolbook
