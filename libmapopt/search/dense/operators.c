/* How CPGSA makes, anneals and breeds solutions of a dense QAP. */
#include "search/dense/annealer.h"
#include "search/dense/regions.h"

#include <math.h>
#include <string.h>

static int64_t full_cost(mo_walker *walker, const int *solution)
{
    const mapopt_qap *qap = mo_dense_of(walker)->qap;
    walker->work += 0.7e-9 * qap->size * qap->size;
    return mo_qap_cost(qap, solution);
}

static const mo_board *board_of(const mo_walker *walker)
{
    return &((const mo_dense_workspace *)walker->workspace)->board;
}

/* Shortens an anneal of the whole problem that would delay the next exchange. */
static double effort_that_fits(const mo_walker *walker, double temperature, double effort)
{
    double work = mo_anneal_work(mo_dense_of(walker), &walker->schedule, walker->landscape->size,
                                 temperature);
    return fmax(effort / 8, fmin(effort, walker->allowance / work));
}

/* Anneals a region, or everything, and keeps the outcome unless it is worse. */
static int64_t reanneal(mo_walker *walker, int *solution, int64_t cost, const mo_region *region,
                        double temperature, double effort)
{
    if ((region && region->count < 2) || !mo_board_load(walker, solution, region))
        return cost;
    if (effort > 0)
        mo_anneal(walker, temperature, effort);
    else
        mo_descend(walker);
    return board_of(walker)->change <= 0 ? mo_board_store(walker, solution, cost) : cost;
}

static int64_t descend(mo_walker *walker, int *solution, int64_t cost)
{
    return reanneal(walker, solution, cost, NULL, 0, 0);
}

static int64_t anneal_region(mo_walker *walker, int *solution, int64_t cost,
                             const mo_region *region)
{
    double effort = (double)region->count / walker->landscape->size;
    return reanneal(walker, solution, cost, region, mo_dense_of(walker)->temperatures.first,
                    effort);
}

/* The best heat to melt part of a solution differs by problem, so it is drawn. */
static int64_t anneal_warm(mo_walker *walker, int *solution, int64_t cost)
{
    const mo_temperatures *temperatures = &mo_dense_of(walker)->temperatures;
    double hot = mo_temperature_acceptance(temperatures, temperatures->first);
    double cold = mo_temperature_acceptance(temperatures, temperatures->frozen);
    double depth = 0.1 + (0.7 - 0.1) * mo_random_unit(&walker->random);
    double temperature = mo_temperature_for(temperatures, hot * pow(cold / hot, depth));
    return reanneal(walker, solution, cost, NULL, temperature,
                    effort_that_fits(walker, temperature, 1));
}

/* Cools a random solution until only its coarsest order has formed. */
static int64_t quench(mo_walker *walker, int *solution)
{
    const mo_temperatures *temperatures = &mo_dense_of(walker)->temperatures;
    int size = walker->landscape->size;
    mo_random_permutation(&walker->random, solution, size);
    int64_t cost = full_cost(walker, solution);
    if (!mo_board_load(walker, solution, NULL))
        return cost;
    double accepts = 2 * size;
    double temperature = temperatures->molten;
    while (temperature > temperatures->first &&
           mo_anneal_level(walker, temperature, 10 * accepts, accepts))
        temperature *= 0.7;
    return mo_board_store(walker, solution, cost);
}

/* The coarsest order is a matter of luck that no later swap repairs, so the best
 * of several quenches is annealed. */
static int64_t found(mo_walker *walker, int *solution)
{
    const mo_dense *dense = mo_dense_of(walker);
    int size = walker->landscape->size;
    int *trial = ((mo_dense_workspace *)walker->workspace)->trial;
    double first = dense->temperatures.first;
    double effort = effort_that_fits(walker, first, 1);
    double enough =
        walker->work + 0.2 * effort * mo_anneal_work(dense, &walker->schedule, size, first);
    int64_t cost = quench(walker, solution);
    for (int tries = 1; tries < 8 && walker->work < enough && mo_board_spend(walker, 0); tries++) {
        int64_t other = quench(walker, trial);
        if (other < cost) {
            cost = other;
            memcpy(solution, trial, (size_t)size * sizeof *solution);
        }
    }
    return reanneal(walker, solution, cost, NULL, first, effort);
}

static int64_t construct(mo_walker *walker, int serial, bool annealed, int *solution, int64_t cost)
{
    const mo_dense *dense = mo_dense_of(walker);
    int size = walker->landscape->size;
    if (serial == 0 && dense->relaxed) {
        memcpy(solution, dense->relaxed, (size_t)size * sizeof *solution);
        cost = descend(walker, solution, full_cost(walker, solution));
        return annealed ? anneal_warm(walker, solution, cost) : cost;
    }
    if (annealed)
        return found(walker, solution);
    mo_random_permutation(&walker->random, solution, size);
    return descend(walker, solution, full_cost(walker, solution));
}

/* Keeps the work on regions, and on the whole problem, in their set proportion. */
static bool regions_are_due(const mo_walker *walker)
{
    const mo_dense_workspace *workspace = walker->workspace;
    double share = mo_dense_of(walker)->region_share;
    return share > 0 &&
           workspace->region_work <= share * (workspace->region_work + workspace->whole_work);
}

static void account(mo_walker *walker, bool regional, double work_before)
{
    mo_dense_workspace *workspace = walker->workspace;
    *(regional ? &workspace->region_work : &workspace->whole_work) += walker->work - work_before;
}

static mo_cluster_choice choose_region(mo_walker *walker, const int *solution, mo_region *region)
{
    mo_regions_reset(walker, solution);
    mo_cluster_choice choice = mo_choose_cluster(walker);
    mo_region_from_cluster(walker, choice, region);
    mo_region_add_partners(walker, solution, region);
    return choice;
}

static int64_t anneal(mo_walker *walker, int *solution, int64_t cost)
{
    double work_before = walker->work;
    bool regional = regions_are_due(walker);
    if (regional) {
        mo_region *region = ((mo_dense_workspace *)walker->workspace)->regions;
        choose_region(walker, solution, region);
        cost = anneal_region(walker, solution, cost, region);
    } else {
        cost = anneal_warm(walker, solution, cost);
    }
    account(walker, regional, work_before);
    return cost;
}

/* Gives the items of `region` the places that they have in `mate`. Those that
 * have to make way are listed in `displaced`. */
static void inherit(mo_walker *walker, int *child, const int *mate, const mo_region *region,
                    mo_region *displaced)
{
    mo_dense_workspace *workspace = walker->workspace;
    int size = walker->landscape->size;
    int *holder = workspace->holder;
    memcpy(workspace->trial, child, (size_t)size * sizeof *child);
    for (int item = 0; item < size; item++)
        holder[child[item]] = item;
    for (int i = 0; i < region->count; i++) {
        int item = region->items[i];
        int other = holder[mate[item]];
        MO_SWAP(int, child[item], child[other]);
        holder[child[other]] = other;
        holder[child[item]] = item;
    }
    displaced->count = 0;
    for (int item = 0; item < size; item++)
        if (!workspace->claimed[item] && child[item] != workspace->trial[item])
            displaced->items[displaced->count++] = item;
}

/* Anneals the disturbed regions, and again if the child is close to its parent. */
static int64_t repair(mo_walker *walker, int *child, int64_t parent_cost, const mo_region *regions,
                      int count)
{
    int64_t cost = full_cost(walker, child);
    for (int r = 0; r < count; r++)
        cost = anneal_region(walker, child, cost, &regions[r]);
    cost = descend(walker, child, cost);
    const mo_dense *dense = mo_dense_of(walker);
    double items = regions[0].count + (count > 1 ? regions[1].count : 0);
    double reach = 0.1 * items * dense->temperatures.first * (double)dense->qap->form.scale;
    for (int again = 0; again < 2 && (double)(cost - parent_cost) < reach; again++)
        for (int r = 0; r < count; r++)
            cost = anneal_region(walker, child, cost, &regions[r]);
    return cost;
}

static int64_t cross_regions(mo_walker *walker, int *child, int64_t cost, const int *mate)
{
    mo_region *regions = ((mo_dense_workspace *)walker->workspace)->regions;
    choose_region(walker, mate, &regions[0]);
    inherit(walker, child, mate, &regions[0], &regions[1]);
    return repair(walker, child, cost, &regions[1], 1);
}

static void trade_places(int *solution, const int *first, const int *second, int count)
{
    for (int i = 0; i < count; i++)
        MO_SWAP(int, solution[first[i]], solution[second[i]]);
}

/* Two like clusters trade places, with or without their partners. No sequence of
 * single swaps gets there without a long climb. */
static int64_t exchange_regions(mo_walker *walker, int *child, int64_t cost)
{
    mo_region *regions = ((mo_dense_workspace *)walker->workspace)->regions;
    mo_cluster_choice first = choose_region(walker, child, &regions[0]);
    mo_cluster_choice second = mo_choose_sibling(walker, first);
    if (!second.cluster)
        return anneal_region(walker, child, cost, &regions[0]);
    mo_region_from_cluster(walker, second, &regions[1]);
    mo_region_add_partners(walker, child, &regions[1]);
    int cores[2] = {first.cluster->count, second.cluster->count};
    trade_places(child, regions[0].items, regions[1].items, MO_MIN(cores[0], cores[1]));
    if (mo_random_unit(&walker->random) < 0.75)
        trade_places(child, regions[0].items + cores[0], regions[1].items + cores[1],
                     MO_MIN(regions[0].count - cores[0], regions[1].count - cores[1]));
    return repair(walker, child, cost, regions, 2);
}

static int64_t breed_whole(mo_walker *walker, int *child, const int *mate, bool mutate)
{
    mo_region *regions = ((mo_dense_workspace *)walker->workspace)->regions;
    int size = walker->landscape->size;
    if (mate) {
        mo_regions_reset(walker, mate);
        mo_region_from_neighbours(walker, (int)(size * 0.5), &regions[0]);
        inherit(walker, child, mate, &regions[0], &regions[1]);
    }
    if (mutate) {
        mo_regions_reset(walker, child);
        int count = 2 + mo_random_below(&walker->random, (int)(size * 0.3) + 1);
        mo_region_from_neighbours(walker, count, &regions[0]);
        for (int i = regions[0].count - 1; i > 0; i--)
            trade_places(child, &regions[0].items[i],
                         &regions[0].items[mo_random_below(&walker->random, i)], 1);
    }
    return anneal_warm(walker, child, full_cost(walker, child));
}

static int64_t breed(mo_walker *walker, int *child, int64_t cost, const int *mate, bool mutate)
{
    if (!mate && !mutate)
        return anneal(walker, child, cost);
    double work_before = walker->work;
    bool regional = regions_are_due(walker);
    if (regional && mate)
        cost = cross_regions(walker, child, cost, mate);
    if (regional && mutate)
        cost = exchange_regions(walker, child, cost);
    if (!regional)
        cost = breed_whole(walker, child, mate, mutate);
    account(walker, regional, work_before);
    return cost;
}

const mo_landscape_operations mo_dense_operations = {
    .create_workspace = mo_dense_create_workspace,
    .destroy_workspace = mo_dense_destroy_workspace,
    .choose_parameters = mo_dense_choose_parameters,
    .construct = construct,
    .anneal = anneal,
    .breed = breed,
};
