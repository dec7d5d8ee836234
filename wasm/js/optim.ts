import { Resource } from "./resource.js";

/** It holds its parameters, whatever becomes of the tensors that it was given. */
export class Optimizer extends Resource {}

/** Sets an optimizer's learning rate, step by step. */
export class Schedule extends Resource {}
